import { describeSourceContract } from '#testing/source-contract.ts';
import { codetether } from './index.ts';

describeSourceContract(codetether, {
  fixtures: ['codetether/runs', 'codetether/sqlite', 'codetether/approvals'],
});
