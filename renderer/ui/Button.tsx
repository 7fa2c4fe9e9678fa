import { Check, Copy, type LucideIcon } from 'lucide-react';
import { useEffect, useState, type ComponentProps, type ReactNode } from 'react';
import { call } from '../api/client.ts';
import { showError } from './toasts.ts';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
}

export function Button({ variant, icon: Icon, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${variant ?? ''}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton(props: {
  icon: LucideIcon;
  label: string;
  disabled?: boolean;
  onClick: () => void;
}): ReactNode {
  const { icon: Icon, label, disabled, onClick } = props;
  return (
    <button
      type="button"
      className="button quiet icon-only"
      aria-label={label}
      title={label}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon />
    </button>
  );
}

export function CopyButton({ text, what }: { text: string | (() => string); what: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = (): void => {
    call('host.copy', { text: typeof text === 'string' ? text : text() }).then(
      () => setCopied(true),
      showError,
    );
  };
  return (
    <IconButton icon={copied ? Check : Copy} label={copied ? 'Copied' : `Copy ${what}`} onClick={copy} />
  );
}
