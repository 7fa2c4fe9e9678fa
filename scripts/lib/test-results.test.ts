import { expect, test } from 'vitest';
import { closingLine, playwrightCounts, totalCounts, vitestCounts } from './test-results.js';

const green = { code: 0, counts: { passed: 3, failed: 0, skipped: 0 } };

test('a file that fails to load is a failure', () => {
  const testResults = [
    { status: 'failed', assertionResults: [] },
    { status: 'failed', assertionResults: [{ status: 'failed' }] },
  ];
  const report = { numPassedTests: 4, numFailedTests: 1, numPendingTests: 1, numTodoTests: 0, testResults };
  expect(closingLine(vitestCounts(report))).toBe('4 passed, 2 failed, 1 skipped');
});

test('an error outside any test is a failure', () => {
  const stats = { expected: 2, unexpected: 1, flaky: 0, skipped: 0 };
  expect(closingLine(playwrightCounts({ stats, errors: [{}] }))).toBe('2 passed, 2 failed');
});

test('a runner that fails, or leaves no report, never reads as green', () => {
  expect(closingLine(totalCounts([green, green]))).toBe('6 passed, 0 failed');
  expect(closingLine(totalCounts([green, { ...green, code: 1 }]))).toBe('6 passed, 1 failed');
  expect(closingLine(totalCounts([green, { code: 0, counts: null }]))).toBe('3 passed, 1 failed');
});
