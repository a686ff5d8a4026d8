import { type Command, Option } from 'commander';
import { describedAs } from '../config/field-forms.ts';
import { type CommandName, GROUPS, type Group } from '../config/option.ts';
import { ALL_OPTIONS, type NamedOption, type OptionName, optionsFor } from '../config/option-table.ts';
import { descriptionOf } from '../config/option-text.ts';
import { spelled } from '../config/problems.ts';

/** Turns entries of the table of options into flags. */

export interface Selection {
  /** All the options of this command's config file. */
  all?: CommandName;
  /** Single options. */
  named?: readonly OptionName[];
  /** All the options of these groups. */
  groups?: readonly Group[];
  /** Defaults that are different here. */
  defaultTexts?: Partial<Record<OptionName, string>>;
}

export function addFlags(command: Command, { all, named = [], groups = [], defaultTexts = {} }: Selection): void {
  const grouped = all ? optionsFor(all) : ALL_OPTIONS.filter(({ group }) => groups.includes(group));
  const single = ALL_OPTIONS.filter(({ name }) => named.includes(name));
  for (const option of [...single, ...grouped].filter(({ fileOnly }) => !fileOnly)) {
    const flag = flagOf({ ...option, defaultText: defaultTexts[option.name] ?? option.defaultText });
    const hasHeading = all !== 'daemon' && grouped.includes(option);
    command.addOption(hasHeading ? flag.helpGroup(GROUPS[option.group].heading) : flag);
  }
}

function flagOf(option: NamedOption): Option {
  const { value, repeats } = describedAs(option.schema);
  const flag = new Option(
    `--${spelled(option.name)}${value ? ` <${option.value ?? value}>` : ''}`,
    descriptionOf(option),
  );
  return repeats ? flag.argParser<string[] | undefined>((given, earlier = []) => [...earlier, given]) : flag;
}
