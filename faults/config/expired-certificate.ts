import { certificatesOfRetiredIssuer } from '../../venues/runtime/certificates.ts';
import { config } from '../config.ts';

export const expiredCertificate = config({
  name: 'expired-certificate',
  summary: 'The config names a certificate whose issuer has expired.',
  part: 'certificate',
  zones: 'one',
  settings: ({ name }, _app, random) => [
    { key: 'tls.certificate', value: random.pick(certificatesOfRetiredIssuer(name)) },
  ],
});
