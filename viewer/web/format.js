// Numbers as the pages show them.

/** @type {(number: number) => string} */
export const formatNumber = new Intl.NumberFormat("en", { maximumFractionDigits: 1 }).format;

/**
 * Such as "1 step" or "1,200 steps".
 * @param {number} count
 * @param {string} noun
 */
export const formatCount = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Such as "98.2 ± 1.4".
 * @param {{ mean: number | null, ci95: number | null }} score
 */
export function formatMean({ mean, ci95 }) {
  if (mean === null) return "–";
  return ci95 === null ? mean.toFixed(1) : `${mean.toFixed(1)} ± ${ci95.toFixed(1)}`;
}
