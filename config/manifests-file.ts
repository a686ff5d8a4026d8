import { type Document, isNode, parseAllDocuments, visit } from 'yaml';
import { unique } from '../common/collections.ts';
import { InputError, messageOf } from '../common/errors.ts';
import { MAX_NESTING } from '../common/nesting.ts';
import { type ApiObject, nameOf } from '../venues/kubernetes/api/objects.ts';
import type { NamespaceContents } from '../venues/user-app/guess/guess.ts';
import { ROUTE_KINDS, routesOf } from '../venues/user-app/guess/routes.ts';
import { inventoryOf } from '../venues/user-app/inventory.ts';
import { WORKLOAD_KINDS } from '../venues/user-app/spec.ts';
import { objectName } from './app-file.ts';
import { schemaOf } from './manifest-objects.ts';
import { checked } from './problems.ts';
import { lineAt } from './text-file.ts';
import { type Path, readYamlText, refuseMistakes } from './yaml-file.ts';

const MAX_MIB = 32;
/** Such as `{{ .Values.name }}` or `{{- if`. */
const TEMPLATE = /\{\{-?\s*(\.[A-Z]|(include|template|if|range|with|toYaml)\b)/;

/** An object as it was written, with its place in its document. */
interface Written {
  value: { kind?: unknown; apiVersion?: unknown; metadata?: { name?: unknown; namespace?: unknown } | null };
  kind: string;
  at: Path;
  document: Document;
}

/** Kubernetes' objects as `kubectl apply` would take them: YAML documents or JSON, with Lists among them. */
export function readManifests(path: string, wanted: string | undefined): NamespaceContents {
  const text = readYamlText(path, MAX_MIB);
  try {
    return contentsOf(path, text, wanted);
  } catch (error) {
    if (error instanceof NamespaceError || !(error instanceof InputError) || !TEMPLATE.test(text)) throw error;
    throw new InputError(`${error.message}\nif this is a Helm chart, render it with helm template first`);
  }
}

class NamespaceError extends InputError {}

function contentsOf(path: string, text: string, wanted: string | undefined): NamespaceContents {
  // Charts often write a label twice, and Helm lets the later one hold.
  const documents = parseAllDocuments(text, { merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'error' });
  refuseMistakes(path, text, documents);
  const written = documents.flatMap((document) => objectsIn(dataOf(path, document), document, []));
  const namespace = namespaceOf(path, written, wanted);
  // Of two objects with one name, the later one is what the cluster would have.
  const apiObjects = new Map<string, ApiObject>();
  for (const each of written) {
    const schema = schemaOf(each.kind, each.value.apiVersion);
    if (!schema || (namespaceIn(each) ?? namespace) !== namespace) continue;
    const place = (at: Path): string =>
      `${path}:${lineAt(text, offsetOf(each.document, [...each.at, ...at]))}: ${at.join('.')} of this ${each.kind}`;
    const apiObject = { ...checked(schema, each.value, place, () => []), kind: each.kind };
    apiObjects.set(`${each.kind} ${nameOf(apiObject)}`, apiObject);
  }
  const ofKind = (kind: string): ApiObject[] => [...apiObjects.values()].filter((each) => each.kind === kind);
  return {
    namespace,
    inventory: inventoryOf(ofKind),
    routes: Object.keys(ROUTE_KINDS).flatMap(ofKind).flatMap(routesOf),
  };
}

/** Numbers and booleans stay as they were typed, so that a label `1.10` or a name `007` is not changed. */
function dataOf(path: string, document: Document): unknown {
  visit(document, {
    Scalar(_role, node) {
      if (typeof node.value === 'number' || typeof node.value === 'boolean') node.value = node.source;
    },
  });
  try {
    return document.toJS();
  } catch (error) {
    throw new InputError(`${path}: ${messageOf(error)}`);
  }
}

/** The items of a list such as a DeploymentList may leave out their kind. */
function objectsIn(value: unknown, document: Document, at: Path, listed = ''): Written[] {
  if (typeof value !== 'object' || value === null) return [];
  // An alias can make a list an item of itself.
  if (at.length > MAX_NESTING) throw new InputError('a List of the manifests contains itself');
  if (Array.isArray(value)) return value.flatMap((item, index) => objectsIn(item, document, [...at, index], listed));
  const { kind: given, items } = value as { kind?: unknown; items?: unknown };
  const kind = typeof given === 'string' ? given : listed;
  if (kind !== '' && !kind.endsWith('List')) return [{ value, kind, at, document }];
  return objectsIn(items, document, [...at, 'items'], kind.replace(/List$/, ''));
}

/** Where the nearest thing on a path that exists begins. */
function offsetOf(document: Document, at: Path): number {
  const node = document.getIn(at, true);
  return isNode(node) || at.length === 0
    ? ((isNode(node) ? node.range?.[0] : 0) ?? 0)
    : offsetOf(document, at.slice(0, -1));
}

function namespaceIn({ kind, value: { metadata } }: Written): string | undefined {
  const name = kind === 'Namespace' ? metadata?.name : metadata?.namespace;
  return typeof name === 'string' && name !== '' ? name.toLowerCase() : undefined;
}

function namespaceOf(path: string, written: readonly Written[], wanted: string | undefined): string {
  const workloads = written.filter(({ kind }) => WORKLOAD_KINDS.some((each) => each === kind));
  if (workloads.length === 0) throw new InputError(`${path} has no Deployment or StatefulSet`);
  const ofWorkloads = unique(workloads.map(namespaceIn));
  const isLeftOpen = ofWorkloads.includes(undefined);
  const named = unique((isLeftOpen ? written : workloads).flatMap((each) => namespaceIn(each) ?? []));
  if (wanted !== undefined) {
    if (isLeftOpen || named.includes(wanted)) return wanted;
    throw new NamespaceError(`${path} has no Deployment or StatefulSet in ${wanted}, only in ${named.join(', ')}`);
  }
  if (named.length === 1)
    return checked(
      objectName,
      named[0],
      () => `${path}: the namespace`,
      () => [],
    );
  throw new NamespaceError(
    `${path}: names ${named.length === 0 ? 'no namespace' : `the namespaces ${named.join(', ')}`}; add --namespace`,
  );
}
