/**
 * FNV-1a, standing in for a password hash and a signature.
 * @param {string} text
 * @returns {string}
 */
export function digest(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(36);
}
