import { describeSourceContract } from '#testing/source-contract.ts';
import { claudeCode } from './index.ts';

const PROJECT = 'claude-code/root/projects/-home-dev-project';

describeSourceContract(claudeCode, {
  fixtures: ['claude-code/root', PROJECT, `${PROJECT}/b200a62a-651f-478d-bc4d-967b4bfdfc55.jsonl`],
});
