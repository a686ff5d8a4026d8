import { UNPUBLISHED_IMAGES } from '../../venues/runtime/images.ts';
import { config } from '../config.ts';

export const badImageTag = config({
  name: 'bad-image-tag',
  summary: 'The image tag does not exist, so no new pod starts.',
  zones: 'one',
  settings: (_service, _app, random) => [{ key: 'image', value: random.pick(UNPUBLISHED_IMAGES) }],
});
