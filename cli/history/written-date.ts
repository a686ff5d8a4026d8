import { FixedOffsetZone, IANAZone, Info, type Zone } from 'luxon';

/** Takes one date apart as it is written. Which of two numbers is the day is for its column to decide. */

export interface WrittenDate {
  year: number;
  /** The month and the day, in that order unless `unordered`. */
  parts: [number, number];
  unordered: boolean;
  /** Undefined for a date with no time of day. */
  time: { hour: number; minute: number; second: number; millisecond: number } | undefined;
  zone: Zone | undefined;
}

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt'];
/** In hours. CST is taken as America's, BST as Britain's and IST as India's. */
const ABBREVIATIONS: Readonly<Record<string, number>> = {
  z: 0,
  utc: 0,
  gmt: 0,
  wet: 0,
  west: 1,
  bst: 1,
  cet: 1,
  cest: 2,
  mez: 1,
  mesz: 2,
  eet: 2,
  eest: 3,
  msk: 3,
  ist: 5.5,
  sgt: 8,
  hkt: 8,
  jst: 9,
  kst: 9,
  aest: 10,
  aedt: 11,
  nzst: 12,
  nzdt: 13,
  est: -5,
  edt: -4,
  cst: -6,
  cdt: -5,
  mst: -7,
  mdt: -6,
  pst: -8,
  pdt: -7,
};
const FILLERS = /^(at|of|de|um|à|uhr|t|st|nd|rd|th)$/;
const TIME =
  /(?<![\d:+])(\d{1,2})[:h](\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?:\s*([ap])\.?m\b\.?)?\s*(?:(?:utc|gmt)?\s*([+-])(\d\d?):?(\d\d)?(?!\d))?/i;

let names: { months: string[][]; weekdays: string[] } | undefined;

function namesOf(): NonNullable<typeof names> {
  const plain = (name: string): string => name.toLowerCase().replace('.', '');
  const lengths = ['long', 'short'] as const;
  return (names ??= {
    months: LANGUAGES.flatMap((locale) => lengths.map((length) => Info.months(length, { locale }).map(plain))),
    weekdays: LANGUAGES.flatMap((locale) => lengths.flatMap((length) => Info.weekdays(length, { locale }).map(plain))),
  });
}

export function zoneNamed(name: string): Zone | undefined {
  const hours = ABBREVIATIONS[name.toLowerCase()];
  if (hours !== undefined) return FixedOffsetZone.instance(60 * hours);
  return (
    FixedOffsetZone.parseSpecifier(name.replace(/^(gmt)?(?=[+-])/i, 'UTC')) ??
    (name.includes('/') && IANAZone.create(name).isValid ? IANAZone.create(name) : undefined)
  );
}

export function writtenDate(written: string): WrittenDate | undefined {
  let zone: Zone | undefined;
  const text = written
    .normalize('NFKC')
    .replace(/\s*\([^)]*[a-z] [^)]*\)$/i, '')
    .replace(/\b[A-Z][a-z]+(\/[A-Z][\w-]+)+/, (name) => {
      zone = zoneNamed(name);
      return zone ? '' : name;
    })
    .replace(
      /^(\d{4})(\d\d)(\d\d)[T _-]?(\d\d)(\d\d)(\d\d)?/,
      (_, y, m, d, h, min, s = '00') => `${y}-${m}-${d} ${h}:${min}:${s}`,
    )
    .replace(/(?<=\s)(\d\d?)\.(\d\d)(?:\.(\d\d))?(?=\s*([ap]m)?$)/i, (_, h, min, s = '00') => `${h}:${min}:${s}`)
    .replace(/(?<=\s)(\d\d?)(?=\s*[ap]m\b)/i, '$1:00');
  const [clock, hours, minute, second = 0, fraction = '', half, sign, offsetHours, offsetMinutes = 0] =
    TIME.exec(text) ?? [];
  if (sign) zone ??= FixedOffsetZone.instance(Number(`${sign}1`) * (60 * Number(offsetHours) + Number(offsetMinutes)));
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  const millisecond = Math.floor(1000 * Number(`0.${fraction}0`));
  const time = clock === undefined ? undefined : { hour, minute: Number(minute), second: Number(second), millisecond };

  const rest = clock === undefined ? text : text.replace(clock, ' ');
  const numbers = rest.match(/\d+/g) ?? [];
  let month = 0;
  for (const word of rest.toLowerCase().match(/\p{L}+/gu) ?? []) {
    const { months, weekdays } = namesOf();
    const named = months.map((own) => own.indexOf(word === 'sept' ? 'sep' : word)).find((index) => index !== -1);
    if (named !== undefined) month = named + 1;
    else if (zoneNamed(word)) zone ??= zoneNamed(word);
    else if (!weekdays.includes(word) && !FILLERS.test(word)) return undefined;
  }
  if (numbers.length !== (month ? 2 : 3)) return undefined;
  const yearFirst = numbers[0]?.length === 4;
  const [year = 0, first = 0, last = 0] = (yearFirst ? numbers : [numbers.at(-1), ...numbers]).map(Number);
  return {
    year: year < 100 ? year + (year < 70 ? 2000 : 1900) : year,
    parts: month ? [month, first] : [first, last],
    unordered: !month && !yearFirst,
    time,
    zone,
  };
}
