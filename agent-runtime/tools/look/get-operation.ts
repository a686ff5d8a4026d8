import { z } from 'zod';
import { invalid } from '../../policy.ts';
import { name, tool } from '../tool.ts';

export const getOperation = tool({
  name: 'get_operation',
  kind: 'look',
  description: 'How an operation that you started is getting on.',
  schema: z.strictObject({ operation: name }),
  run({ operations }, { operation }) {
    const found = operations.get(operation);
    if (!found) throw invalid(`there is no operation ${operation}`);
    return found;
  },
});
