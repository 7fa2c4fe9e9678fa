import { answerTests } from './langgraph-agent/answer-tests.ts';
import { forkTests } from './langgraph-agent/fork-tests.ts';
import { test } from './langgraph-agent/stepback.ts';

test.describe('answers', () => answerTests(test));
test.describe('forks', () => forkTests(test));
