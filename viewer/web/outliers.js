// Which results set the scale of a chart. With one broken entry in it, all others would look the same.

/** A mean that is this many times above or below the median is no ordinary result. */
const LARGEST_RATIO = 3;

/** @param {number[]} values Not empty. */
export const median = (values) => [...values].sort((one, other) => one - other)[(values.length - 1) >> 1];

/**
 * @template {{ mean: number | null, hasFault: boolean, unsolved: number, games: number }} Result
 * @param {Result[]} results
 * @returns {Result[]} Empty only if none has a mean.
 */
export function withoutOutliers(results) {
  const scored = results.filter(({ mean }) => mean !== null);
  const working = scored.filter(({ hasFault, unsolved, games }) => !hasFault && unsolved <= games / 10);
  const candidates = working.length > 0 ? working : scored;
  if (candidates.length < 3) return candidates;
  const middle = median(candidates.map(({ mean }) => mean ?? 0));
  return candidates.filter(({ mean }) => (mean ?? 0) <= middle * LARGEST_RATIO && (mean ?? 0) >= middle / LARGEST_RATIO);
}
