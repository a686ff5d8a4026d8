import { z } from 'zod';
import { toSeconds } from '../../../common/duration.ts';
import { tool } from '../tool.ts';

export const wait = tool({
  name: 'wait',
  kind: 'look',
  description: 'Lets time pass, up to the end of your budget.',
  schema: z.strictObject({ seconds: z.number().positive().max(3600) }),
  async run({ clock, slotEndMs }, { seconds }) {
    await clock.lastAt(Math.min(Math.ceil(clock.now() + seconds * 1000), slotEndMs));
    return { nowSeconds: toSeconds(clock.now()) };
  },
});
