import { describeSourceContract } from '#testing/source-contract.ts';
import { enact } from './index.ts';

describeSourceContract(enact, { fixtures: ['enact/runs', 'enact/runs/report.jsonl', 'enact/runner.json'] });
