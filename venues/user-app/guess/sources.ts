import type { V1Container, V1KeyToPath, V1PodSpec } from '@kubernetes/client-node';
import { unique } from '../../../common/collections.ts';
import { nameOf } from '../../kubernetes/api/objects.ts';
import { type Controller, type Inventory, podOf } from '../inventory.ts';
import { isAddressKey } from './addresses.ts';

/** What a workload's containers are given: their environment, their arguments and the files that they mount. */

/** A variable's value is put in only if it could be a host, which also bounds how far a text can grow. */
const MAX_VALUE_CHARS = 253;
const MAX_EXPANDED_CHARS = 2 ** 16;
const DOCUMENT = /\.(md|rst|html?|css|svg)$/i;

export interface Source {
  text: string;
  /** Set for a file or a ConfigMap that is taken whole, of which the workload may use only a part. */
  whole?: string;
}

export interface Sources {
  read: Source[];
  /** Where else the workload may get an address. */
  unread: string[];
}

interface Reader extends Sources {
  namespace: string;
  /** A ConfigMap's data. It adds one that is missing to `unread`. */
  dataOf(ref: { name?: string; optional?: boolean }): Map<string, string>;
}

export function sourcesOf({ ConfigMap }: Inventory, controller: Controller, namespace: string): Sources {
  const reader: Reader = {
    read: [],
    unread: [],
    namespace,
    dataOf({ name, optional }) {
      const map = ConfigMap.find((each) => nameOf(each) === name);
      if (!map && !optional && name) reader.unread.push(`ConfigMap ${name}, which was not found`);
      return new Map(Object.entries(map?.data ?? {}));
    },
  };
  const pod = podOf(controller);
  for (const container of [...(pod.initContainers ?? []), ...pod.containers]) {
    const variables = readEnvironment(reader, container);
    const commandLine = [...(container.command ?? []), ...(container.args ?? [])].join(' ');
    for (const source of [{ text: commandLine }, ...mountedFiles(reader, pod, container)])
      reader.read.push({ ...source, text: expanded(source.text, variables) });
  }
  return { read: reader.read, unread: unique(reader.unread) };
}

/** Adds a container's environment to what has been read, and returns it. Of two values for a name, the later one holds. */
function readEnvironment(reader: Reader, { env = [], envFrom = [] }: V1Container): Map<string, string> {
  const variables = new Map<string, string>();
  const origins = new Map<string, string | undefined>();
  for (const { configMapRef, prefix = '' } of envFrom) {
    for (const [key, value] of configMapRef ? reader.dataOf(configMapRef) : []) {
      variables.set(prefix + key, value);
      origins.set(prefix + key, `ConfigMap ${configMapRef?.name}`);
    }
  }
  for (const { name, value = '', valueFrom: { configMapKeyRef, secretKeyRef, fieldRef } = {} } of env) {
    if (secretKeyRef && isAddressKey(name)) reader.unread.push(`${name}, which is in a Secret`);
    const referred = configMapKeyRef && reader.dataOf(configMapKeyRef).get(configMapKeyRef.key);
    const own = fieldRef?.fieldPath === 'metadata.namespace' ? reader.namespace : expanded(value, variables);
    variables.set(name, referred ?? own);
    origins.set(name, undefined);
  }
  for (const whole of unique(origins.values())) {
    const lines = [...variables].flatMap(([name, value]) => (origins.get(name) === whole ? `${name}=${value}` : []));
    reader.read.push({ text: lines.join('\n'), whole });
  }
  return variables;
}

function mountedFiles(reader: Reader, { volumes = [] }: V1PodSpec, { volumeMounts = [] }: V1Container): Source[] {
  return volumeMounts.flatMap(({ name, subPath }) => {
    const volume = volumes.find((each) => each.name === name);
    const isMounted = ({ path }: V1KeyToPath): boolean => !subPath || `${path}/`.startsWith(`${subPath}/`);
    return [volume, ...(volume?.projected?.sources ?? [])].flatMap((each) => {
      if (!each?.configMap) return [];
      const { name: map, items = [] } = each.configMap;
      const data = reader.dataOf(each.configMap);
      return (items.length > 0 ? items : [...data.keys()].map((key) => ({ key, path: key })))
        .filter((file) => isMounted(file) && !DOCUMENT.test(file.path))
        .map(({ key }) => ({ text: textOfFile(key, data.get(key)), whole: `${key} of ConfigMap ${map}` }));
    });
  });
}

/** A file of one word is the value of a setting, which the file's name names. */
function textOfFile(key: string, content = ''): string {
  return /\s/.test(content.trim()) ? content : `${key}=${content}`;
}

/** Kubernetes fills in `$(NAME)`. A shell or a template fills in `${NAME}` and `$NAME`. */
function expanded(text: string, variables: ReadonlyMap<string, string>): string {
  if (text.length > MAX_EXPANDED_CHARS) return text;
  return text.replace(/\$(?:\((\w+)\)|\{(\w+)\}|(\w+))/g, (reference, a?: string, b?: string, c?: string) => {
    const value = variables.get(a ?? b ?? c ?? '');
    return value && value.length <= MAX_VALUE_CHARS ? value : reference;
  });
}
