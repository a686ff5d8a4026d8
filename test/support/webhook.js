/** What mutating webhooks do to a changed workload: they move its image to a mirror, add a sidecar and mark the edit. */
export function mutated(thing, mark) {
  const changed = structuredClone(thing);
  const { containers } = changed.spec.template.spec;
  containers[0].image = containers[0].image.replace(/^(mirror\.example\/)?/, 'mirror.example/');
  if (!containers.some(({ name }) => name === 'mesh'))
    containers.push({ name: 'mesh', image: 'mesh:1', env: [{ name: 'MODE', value: 'strict' }] });
  changed.metadata.annotations = { ...changed.metadata.annotations, 'example.com/edit': String(mark) };
  return changed;
}
