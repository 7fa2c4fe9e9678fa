import type { ReactNode } from 'react';
import { formatField } from '#shared/format.ts';
import { asNumber } from '#shared/json.ts';
import type { Field } from '#shared/model/field.ts';
import { Section } from '../ui/Section.tsx';
import { useNow } from '../ui/Time.tsx';
import { Clipped } from './Clipped.tsx';
import { JsonTree } from './JsonTree.tsx';

function Text({ text }: { text: string }): ReactNode {
  return (
    <Clipped text={text} lines={8}>
      {(shown) => <span className="prose">{shown}</span>}
    </Clipped>
  );
}

function Deadline({ field }: { field: Field }): ReactNode {
  return formatField(field, useNow(asNumber(field.value) ?? 0));
}

function FieldValue({ field }: { field: Field }): ReactNode {
  const { value, format } = field;
  if (value === null || (Array.isArray(value) && value.length === 0))
    return <span className="muted">none</span>;
  if (format === 'json') return <JsonTree value={value} openDepth={1} />;
  if (format === 'deadline') return <Deadline field={field} />;
  if (format === 'list' && Array.isArray(value)) {
    return (
      <ul>
        {value.map((entry, index) => (
          <li key={index}>
            {typeof entry === 'string' ? <Text text={entry} /> : <JsonTree value={entry} />}
          </li>
        ))}
      </ul>
    );
  }
  return (
    <div className={format === 'code' ? 'mono' : undefined}>
      <Text text={formatField(field, 0)} />
    </div>
  );
}

export function FieldList({ fields }: { fields: Field[] }): ReactNode {
  return (
    <dl className="facts">
      {fields.flatMap((field, index) => [
        <dt key={`label ${index}`} title={field.name}>
          {field.label}
        </dt>,
        <dd key={`value ${index}`}>
          <FieldValue field={field} />
        </dd>,
      ])}
    </dl>
  );
}

export function FieldGroups({ fields }: { fields: Field[] }): ReactNode {
  return [...Map.groupBy(fields, (field) => field.group)].map(([group, members]) => (
    <Section key={group} title={group}>
      <FieldList fields={members} />
    </Section>
  ));
}
