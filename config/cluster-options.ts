import { z } from 'zod';
import { InputError } from '../common/errors.ts';
import { DEFAULT_IMAGES, type Images } from '../venues/kubernetes/options.ts';
import { CLUSTER_OPTIONS } from './cluster-option-names.ts';
import { fieldsOf } from './option-table.ts';
import { image } from './option-values.ts';

/** The options that say which cluster to use, for the commands that take no config file. */
export const clusterFields = fieldsOf(...CLUSTER_OPTIONS);

type ClusterFields = z.infer<z.ZodObject<typeof clusterFields>>;

/** An image comes from its flag, or else from the environment, or else is the public one. */
export function clusterOf(options: ClusterFields): {
  context: string;
  images: Images;
  zones?: string[];
  autoscales?: boolean;
} {
  const { context, zones, autoscales } = options;
  if (context === undefined) {
    throw new InputError(
      'name the cluster with --context; the current context is never used (see kubectl config get-contexts)',
    );
  }
  const imageOf = (key: keyof Images): string => {
    const variable = `MARATHON_${key.toUpperCase()}_IMAGE`;
    const parsed = image.safeParse(options[`${key}Image`] ?? (process.env[variable] || DEFAULT_IMAGES[key]));
    if (!parsed.success) throw new InputError(`${variable} ${parsed.error.issues[0]?.message}`);
    return parsed.data;
  };
  return {
    context,
    images: { node: imageOf('node'), postgres: imageOf('postgres'), redis: imageOf('redis') },
    ...(zones && { zones }),
    ...(autoscales && { autoscales }),
  };
}

/** The first option that is set and needs a cluster, for the error when none is used. `allowNodeFaults` is accepted without one. */
export function firstClusterField(options: ClusterFields): keyof ClusterFields | undefined {
  return CLUSTER_OPTIONS.find((field) => field !== 'allowNodeFaults' && options[field] !== undefined);
}

/** `--context` wins over the one that an app.yaml names. */
export function clusterFor(
  { context }: { context?: string | undefined },
  options: ClusterFields,
): ReturnType<typeof clusterOf> {
  return clusterOf({ ...options, context: options.context ?? context });
}
