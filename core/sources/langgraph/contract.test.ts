import { describeSourceContract } from '#testing/source-contract.ts';
import { langgraph } from './index.ts';

describeSourceContract(langgraph, {
  fixtures: ['js', 'js-1.0', 'py', 'py-delta'].map((name) => `langgraph/${name}.sqlite`),
});
