// The manual's example, added as the manual says: one more entry in the registry, and nothing else.
import { vi } from 'vitest';
import { describeSourceContract } from '#testing/source-contract.ts';
import { chatty } from '../../docs/examples/source.ts';

vi.mock('./registry.ts', async (original) => ({
  SOURCES: [...(await original()).SOURCES, (await import('../../docs/examples/source.ts')).chatty],
}));

describeSourceContract(chatty, { fixtures: ['chatty/turns'] });
