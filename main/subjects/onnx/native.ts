import { codeOf, messageOf } from '../../base/errors.ts';
import { UnfitSubject } from '../../base/findings.ts';

/** Why ONNX Runtime or the tokenizers did not load; null for any other error. */
export function nativeFault(error: unknown, platform: string = process.platform): UnfitSubject | null {
  if (codeOf(error) !== 'ERR_DLOPEN_FAILED' && !/native binding|\.node\b/.test(messageOf(error))) return null;
  return new UnfitSubject({
    code: 'runtime-missing',
    message: 'ONNX Runtime or its tokenizers cannot be loaded on this machine.',
    remedy:
      platform === 'win32'
        ? 'Install the Visual C++ runtime from https://aka.ms/vc14/vc_redist.x64.exe, and try again.'
        : 'They need macOS 14 on Apple silicon, or Linux with glibc 2.34. Language models are measured without them.',
    detail: messageOf(error),
  });
}

/** For the import of a module that needs them. */
export function explained<Module>(loading: Promise<Module>): Promise<Module> {
  return loading.catch((error: unknown) => Promise.reject(nativeFault(error) ?? (error as Error)));
}
