/** Names are compared by whole words, so that "hotel" is not "otel". */

/** The words of a name in lower case, joined by hyphens: `dbHost` and `DB_HOST` are both `db-host`. */
export function hyphenated(name = ''): string {
  return (name.replace(/([a-z\d])([A-Z])/g, '$1-$2').match(/[a-z\d]+/gi) ?? []).join('-').toLowerCase();
}

/** Matches a hyphenated name that has one of these phrases. They are patterns, with white space between them. */
export function anyWord(phrases: string): RegExp {
  return new RegExp(`(^|-)(${alternatives(phrases)})(-|$)`);
}

/** Matches a hyphenated name that ends in one of these phrases. The last word says what a thing is: `kafka-consumer` is no Kafka. */
export function lastWord(phrases: string): RegExp {
  return new RegExp(`(^|-)(${alternatives(phrases)})(-(server|deployment|v?\\d+))?$`);
}

function alternatives(phrases: string): string {
  return phrases.trim().split(/\s+/).join('|');
}

/** An image's publisher and name, hyphenated: `quay.io/prometheus/node_exporter:v1` is `prometheus-node-exporter`. */
export function imageWords(image = ''): string {
  const [path = ''] = image.split('@');
  const [name = '', publisher = ''] = path.split('/').reverse();
  return hyphenated(`${publisher} ${name.split(':')[0]}`);
}
