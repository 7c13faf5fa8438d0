import type { ReactNode } from 'react';

interface TabsProps<Value extends string> {
  label: string;
  options: readonly (readonly [value: Value, label: ReactNode])[];
  value: Value;
  onChange: (value: Value) => void;
}

export function Tabs<Value extends string>({ label, options, value, onChange }: TabsProps<Value>): ReactNode {
  return (
    <div className="tabs" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </div>
  );
}
