import { z } from 'zod';

export const prometheusSchema = z.object({
  url: z.string(),
  /** The first of these that names a service says whose an alert is. */
  labels: z.array(z.string()).optional(),
});
export type PrometheusSpec = z.infer<typeof prometheusSchema>;
