import { describeSourceContract } from '#testing/source-contract.ts';
import { ares } from './index.ts';

describeSourceContract(ares, { fixtures: ['ares/checkpoints', 'ares/checkpoints/job7_2.json'] });
