import { posix } from 'node:path';
import { type Ecosystem, suffixesOf } from '../ecosystem.ts';

/** C and C++ have no common manifest, so a dependency is a header that neither the project nor the platform has. */
export const headers: Ecosystem = {
  sources: /\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inc|inl|ipp|tpp|tcc)$/i,
  manifests: [],
  roleOf: (folder) => (posix.basename(folder) === 'CMakeFiles' ? 'output' : null),
  packageOf: libraryOf,
  namesOf: (name) => [libraryOf(name).toLowerCase()],

  originsIn({ paths }) {
    // A build makes `config.h` from `config.h.in`.
    const own = new Set([...paths].flatMap((path) => suffixesOf(path.replace(/\.(in|cmake)$/, ''))));
    return (specifier) => {
      const header = posix.normalize(specifier.slice(1, -1)).replace(/^(\.\.\/)+/, '');
      const isStandard = platformHeaders.has(header.replace(/\.h$/, '')) || platformFamilies.test(header);
      if (own.has(header) && !(isStandard && specifier.startsWith('<'))) return 'own';
      return isStandard ? 'standard' : { package: libraryOf(header) };
    };
  },
};

/** `boost` for `boost/any.hpp`, and `zlib` for `zlib.h`. */
function libraryOf(header: string): string {
  return /[^./]+/.exec(header)?.[0] ?? header;
}

/** The C++ library's headers have no extension. Then come the system's folders and the compilers' intrinsics. */
const platformFamilies =
  /^[a-z_]+$|^(arpa|asm|asm-generic|bits|experimental|ext|gnu|linux|mach|net|netinet|parallel|sanitizer|sys|tr1|tr2)\/|^(\w*intrin|arm_\w+)\.h$/;

/** ISO C, POSIX, glibc and the compilers' own. */
const platformHeaders = new Set(
  `aio alloca argp assert byteswap complex cpio cpuid ctype cxxabi dirent dlfcn elf endian err errno error execinfo
  fcntl features fenv float fmtmsg fnmatch fts ftw getopt glob grp iconv ifaddrs inttypes iso646 langinfo libgen
  libintl limits link locale malloc math memory mm_malloc mntent monetary mqueue netdb nl_types obstack omp paths poll
  pthread pty pwd quadmath regex resolv sched search semaphore setjmp signal spawn stdalign stdarg stdatomic stdbit
  stdbool stdckdint stddef stdint stdio stdio_ext stdlib stdnoreturn string strings syscall sysexits syslog tar termios
  tgmath threads time uchar ucontext ulimit unistd unwind utime utmp utmpx values wait wchar wctype windows
  wordexp`.split(/\s+/),
);
