import { answerTests } from './langgraph-agent/answer-tests.ts';
import { editTests } from './langgraph-agent/edit-tests.ts';
import { forkTests } from './langgraph-agent/fork-tests.ts';
import { helperTests } from './langgraph-agent/helper-tests.ts';
import { test } from './langgraph-agent/stepback.ts';

test.describe('answers', () => answerTests(test));
test.describe('forks', () => forkTests(test));
test.describe('edits', () => editTests(test));
test.describe('helper', () => helperTests(test));
