import { describeSourceContract } from '#testing/source-contract.ts';
import { mobius } from './index.ts';

describeSourceContract(mobius, {
  fixtures: ['0.9.11', '0.15.19', '0.16.46'].flatMap((version) => [
    `mobius/${version}/checkpoints.sqlite3`,
    `mobius/${version}/checkpoint.json`,
  ]),
});
