// The API's replies, as far as the console reads them. /openapi.json has them in full.

/**
 * @typedef {"positive" | "negative" | "neutral"} Polarity
 *
 * @typedef {object} Hotel
 * @property {string} id
 * @property {string} name
 * @property {string} [city]
 * @property {number} [price]
 * @property {string[]} tags
 * @property {number | null} rating
 * @property {number} review_count
 *
 * @typedef {{text: string, start: number, end: number, polarity?: Polarity, date: string | null}} Quote
 *
 * @typedef {object} Reason What guests say of a topic. RUS gives only `topic` and `quotes`.
 * @property {string} topic
 * @property {Quote[]} quotes
 * @property {"better" | "worse" | "same" | "unknown"} [verdict]
 * @property {number | null} [baseline]
 * @property {number} [positive]
 * @property {number} [negative]
 * @property {boolean} [grave]
 *
 * @typedef {object} Item
 * @property {Hotel} hotel
 * @property {number | null} advantage
 * @property {string} summary
 * @property {Reason[]} reasons
 *
 * @typedef {object} Answer
 * @property {{personalised: boolean, degraded: boolean}} basis
 * @property {number} total
 * @property {Item[]} items
 * @property {string} [note]
 *
 * @typedef {{feature: string, mentions: number, positive: number, negative: number}} Feature
 * @typedef {Hotel & {pros: Reason[], cons: Reason[], features: Feature[], degraded: boolean}} HotelPage
 *
 * @typedef {object} Comparison What guests say of `other`, against `hotel`.
 * @property {Hotel} hotel
 * @property {Hotel} other
 * @property {number} advantage
 * @property {string} summary
 * @property {Reason[]} reasons
 *
 * @typedef {{start: number, end: number, term: string, topic: string | null, polarity: Polarity}} Mention
 * @typedef {{lang: string, mined: boolean, mentions: Mention[]}} Analysis
 *
 * @typedef {{city: string, hotels: number}} City
 * @typedef {{topic: string, label: string, grave: boolean}} Topic
 * @typedef {{id: string, review_count: number}} Guest
 * @typedef {Guest & {profile: {topics: {topic: string}[]}}} GuestPage Its topics come most mentioned first.
 *
 * @typedef {object} Site What is loaded once, for every view.
 * @property {City[]} cities The largest first.
 * @property {Topic[]} topics
 * @property {Hotel[]} popular The most reviewed hotels.
 */

/**
 * @template T
 * @typedef {{items: T[], total: number}} Listing
 */

export {};
