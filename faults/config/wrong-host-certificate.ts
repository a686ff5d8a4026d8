import { currentCertificates } from '../../venues/runtime/certificates.ts';
import { config } from '../config.ts';

export const wrongHostCertificate = config({
  name: 'wrong-host-certificate',
  summary: "The config names another service's certificate.",
  part: 'certificate',
  zones: 'one',
  settings: ({ name }, { entry, services }, random) => {
    const other = random.pick(services.filter((service) => service.name !== name));
    return name === entry ? [] : [{ key: 'tls.certificate', value: random.pick(currentCertificates(other.name)) }];
  },
});
