import { podOf } from '../inventory.ts';
import type { Found } from './found.ts';
import { hyphenated, imageWords, lastWord } from './words.ts';

/** Databases, brokers and caches. No journey goes to one, even where it has an HTTP port. */

interface Store {
  name: RegExp;
  /** Only ports that little else uses. */
  ports: readonly number[];
  /** A cache may lose what it holds. */
  isCache?: true;
  /** Traces and logs are often kept in it. */
  holdsTelemetry?: true;
}

const STORES: readonly Store[] = [
  { name: lastWord('redis valkey keydb memcached'), ports: [6379, 11211, 26379], isCache: true },
  {
    name: lastWord('elasticsearch opensearch cassandra scylla(db)? clickhouse minio'),
    ports: [9042],
    holdsTelemetry: true,
  },
  {
    name: lastWord(`postgres(ql)? postgis timescaledb mysql mariadb mongo(db)? mssql cockroach(db)? couchdb neo4j influxdb
      etcd consul zookeeper kafka redpanda rabbitmq nats activemq mosquitto db database`),
    ports: [1433, 1521, 1883, 2181, 2379, 3306, 4222, 5432, 5672, 7687, 26257, 27017, 61616],
  },
];

export const STORE_PORTS = STORES.flatMap(({ ports }) => ports);

export function storeOf({ main, object, services }: Found): Store | undefined {
  const ports = [
    ...(main?.ports ?? []).map(({ containerPort }) => containerPort),
    ...services.flatMap(({ spec }) => spec?.ports ?? []).map(({ port }) => port),
  ];
  const named = (words: string): Store | undefined => STORES.find(({ name }) => name.test(words));
  // A proxy may pass on the port of a database among others, so every port must fit.
  const byPort = STORES.find((store) => ports.length > 0 && ports.every((port) => store.ports.includes(port)));
  return named(imageWords(main?.image)) ?? byPort ?? named(hyphenated(object));
}

export function holdsData(workload: Found): boolean {
  const store = storeOf(workload);
  const hasClaim = podOf(workload.controller).volumes?.some(({ persistentVolumeClaim }) => persistentVolumeClaim);
  return workload.kind === 'StatefulSet' || hasClaim === true || (store !== undefined && !store.isCache);
}
