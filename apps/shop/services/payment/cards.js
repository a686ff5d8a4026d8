/**
 * The Luhn checksum.
 * @param {string} card
 */
export function isWellFormed(card) {
  let sum = 0;
  for (const [position, character] of Array.from(card).reverse().entries()) {
    const digit = Number(character) * (position % 2 === 1 ? 2 : 1);
    sum += digit > 9 ? digit - 9 : digit;
  }
  return /^\d{15,16}$/.test(card) && sum % 10 === 0;
}

/**
 * The issuer of cards that end this way declines everything.
 * @param {string} card
 */
export function isDeclined(card) {
  return card.endsWith('0002');
}
