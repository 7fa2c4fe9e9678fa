import { Search } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

export function SearchInput({ className = '', ...rest }: ComponentProps<'input'>): ReactNode {
  return (
    <div className={`text-filter ${className}`}>
      <Search />
      <input type="search" className="input" maxLength={1000} spellCheck={false} {...rest} />
    </div>
  );
}
