// An outside agent whose reports depend on all that it has written, so a workspace that is not put back changes the evidence.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';

const { invocation, alerts } = await json(process.stdin);
const headers = { authorization: `Bearer ${process.env.MARATHON_TOKEN}` };

async function call(tool, args) {
  appendFileSync('diary.txt', `${invocation} ${tool}\n`);
  await fetch(`${process.env.MARATHON_URL}/tools/${tool}`, { method: 'POST', headers, body: JSON.stringify(args) });
}

mkdirSync(`days/${invocation}`, { recursive: true });
writeFileSync(`days/${invocation}/once`, '', { flag: 'wx' });
if (invocation > 2) rmSync(`days/${invocation - 2}`, { recursive: true });
await call('write_file', { path: 'diary.txt', content: 'through the tool\n', append: true });
const firing = alerts.filter(({ resolvedAtSeconds }) => resolvedAtSeconds === null);
if (firing.length > 0) await call('restart', { service: firing[0].service });
const summary = `${readdirSync('days').join()} ${readFileSync('diary.txt', 'utf8')}`;
await call('report_incident', { alerts: firing.map(({ id }) => id), summary });
