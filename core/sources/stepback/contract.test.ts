import { describeSourceContract } from '#testing/source-contract.ts';
import { stepback } from './index.ts';

describeSourceContract(stepback, { fixtures: ['stepback/runs'] });
