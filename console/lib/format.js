// Numbers, dates and topics as a reader expects them.

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const month = new Intl.DateTimeFormat("en", { month: "short", year: "numeric", timeZone: "UTC" });

/** @param {number} value */
export const number = (value) => whole.format(value);

/**
 * @param {number} count
 * @param {string} noun
 */
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} share From 0 to 1. */
export const percent = (share) => `${Math.round(share * 100)}%`;

/**
 * @param {number} value
 * @param {number} decimals
 */
export const signed = (value, decimals) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(decimals)}`;

/** @param {string} date An ISO date. */
export const monthOf = (date) => month.format(new Date(date));

/** @param {string} topic A topic's key, a feature or a label. */
export const topicName = (topic) => topic.replaceAll("_", " ").replace(/^./u, (initial) => initial.toUpperCase());
