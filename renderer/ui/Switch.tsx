import { Switch as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import './switch.css';

interface SwitchProps {
  label: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Switch({ label, checked, disabled, onChange }: SwitchProps): ReactNode {
  return (
    <Radix.Root
      className="switch"
      aria-label={label}
      checked={checked}
      disabled={disabled}
      onCheckedChange={onChange}
    >
      <Radix.Thumb />
    </Radix.Root>
  );
}
