/** The files that go with a bundle, and lie beside it. */

export const BUNDLE_SUFFIX = '.tar.gz';

/** The run's own folder has this path. */
export function stemOf(bundle: string): string {
  return bundle.replace(/\.(tar\.gz|tgz)$/i, '');
}

export function reportPathOf(bundle: string): string {
  return `${stemOf(bundle)}.html`;
}

export function adjudicationPathOf(bundle: string): string {
  return `${stemOf(bundle)}.adjudication.yaml`;
}

export function signaturePathOf(bundle: string): string {
  return `${bundle}.sig`;
}
