import { describe, expect, it } from 'vitest';
import { layOutTracks, MAX_LANES, segmentsAt } from './lanes.ts';

function branch(number, first, last, from = null, namespace = '') {
  return { number, first, last, namespace, parent: from && { branch: from[0], position: from[1] } };
}

function layOut(branches, [branchNumber, position]) {
  const tracks = layOutTracks(branches, { id: 'head', branch: branchNumber, position });
  return branches.map(({ number }) => tracks.get(number));
}

describe('lanes', () => {
  it('puts a rewind beside the branch it left, and dims what was left behind', () => {
    const tracks = layOut([branch(0, 0, 4), branch(1, 5, 7, [0, 2])], [1, 7]);
    expect(tracks).toMatchObject([
      { lane: 0, onPathUntil: 2 },
      { lane: 1, parentLane: 0, start: 2, onPathUntil: 7 },
    ]);
  });

  it('reuses a lane once it is free', () => {
    const branches = [
      branch(0, 0, 20),
      branch(1, 2, 3, [0, 1]),
      branch(2, 4, 5, [0, 1]),
      branch(3, 9, 9, [0, 8]),
    ];
    expect(layOut(branches, [0, 20]).map((track) => track.lane)).toEqual([0, 1, 2, 1]);
  });

  it('keeps a subgraph lit exactly when the step that ran it leads to the head', () => {
    const branches = [
      branch(0, 0, 6),
      branch(1, 2, 3, [0, 1], 'tools:a'),
      branch(2, 7, 8, [0, 6], 'tools:b'),
      branch(3, 9, 9, [0, 4]),
    ];
    expect(layOut(branches, [3, 9]).map((track) => track.onPathUntil)).toEqual([4, 3, -1, 9]);
  });

  it('dims nothing when there is no head', () => {
    const tracks = layOutTracks([branch(0, 0, 1), branch(1, 2, 2, [0, 0])], null);
    expect([...tracks.values()].map((track) => track.onPathUntil)).toEqual([1, 2]);
  });

  it('never grows wider than its limit', () => {
    const retries = Array.from({ length: 50 }, (_, index) => branch(index + 1, index + 2, index + 2, [0, 0]));
    const lanes = layOut([branch(0, 0, 1), ...retries], [50, 51]).map((track) => track.lane);
    expect(Math.max(...lanes)).toBe(MAX_LANES - 1);
  });

  it('draws a branch out of its parent, past other rows, and into its last step', () => {
    const tracks = layOut([branch(0, 0, 2), branch(1, 3, 3, [0, 1])], [1, 3]);
    const drawn = (row) =>
      segmentsAt(row, tracks).map(
        ({ from, to, onPath }) => `${from.lane},${from.y} ${to.lane},${to.y} ${onPath}`,
      );
    expect(drawn(0)).toEqual(['0,0.5 0,1 true']);
    expect(drawn(1)).toEqual(['0,0 0,0.5 true', '0,0.5 0,1 false', '0,0.5 1,1 true']);
    expect(drawn(2)).toEqual(['0,0 0,0.5 false', '1,0 1,0.5 true', '1,0.5 1,1 true']);
    expect(drawn(3)).toEqual(['1,0 1,0.5 true']);
  });
});
