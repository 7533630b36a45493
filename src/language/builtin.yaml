# The languages that tribunal knows without configuration. docs/configuration.md explains each key.

rust:
  name: Rust
  aliases: [rs]
  extensions: [rs]
  tools: [rustc]
  needs: [cc]
  locate: --print sysroot
  chosen_by: [$RUSTUP_TOOLCHAIN, $RUSTUP_HOME/settings.toml, ~/.rustup/settings.toml]
  build: "{tool} {flags} --crate-name main --crate-type bin -o out/program {main}"
  flags: --edition 2024 -O -C strip=debuginfo --cfg online_judge
  # Most published solutions are older than this edition's new keywords and lints.
  fallback_flags: --edition 2021 -O -C strip=debuginfo --cfg online_judge
  debug_flags: -g -C strip=none -C opt-level=1 -C debug-assertions=on -C overflow-checks=on
  static_flags: -C target-feature=+crt-static -C relocation-model=static
  run: "{dir}/out/program"
  env: { RUST_MIN_STACK: "{stack_bytes}" }
  debug_env: { RUST_BACKTRACE: "1" }
  define: --cfg {name}
  imports: rust
  needs_main: true
  error_reports: ['(memory allocation of \d+ bytes failed)$', '^(thread .* panicked at .*)', '^(fatal runtime error: .*)']
  error_exits: [SIGABRT]
  out_of_memory: ["^memory allocation of"]
  stack_overflow: [has overflowed its stack]
  tested_with: Rust 1.95
  install: install Rust from https://rustup.rs, and a linker with `sudo apt install gcc`
  sample: "fn main() {}"

c:
  name: C
  extensions: [c]
  tools: [gcc, clang, cc]
  build: "{tool} {flags} -I. -o out/program {sources} -lm"
  flags: -std=gnu17 -O2 -pipe -pthread -DONLINE_JUDGE
  # What the compilers of an archive's day only warned of.
  jury_flags: >-
    -std=gnu17 -O2 -pipe -pthread -fcommon -Wno-implicit-int -Wno-implicit-function-declaration
    -Wno-int-conversion -Wno-incompatible-pointer-types -Wno-return-mismatch
  # The warnings that are left out fire on most contest programs.
  debug_flags: &sanitize >-
    -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
    -Wall -Wextra -Wno-error -Wno-sign-compare -Wno-unused-parameter -Wno-unused-result
  # Before glibc 2.34, static threads crash unless the whole library is linked.
  static_flags: &static -static -s -Wl,--whole-archive -lpthread -Wl,--no-whole-archive
  linkers: &linkers [mold, lld, gold]
  run: "{dir}/out/program"
  debug_env: &sanitizers
    ASAN_OPTIONS: detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0
    UBSAN_OPTIONS: print_stacktrace=1
  define: -D{macro}
  undefine: -U{name}
  imports: c
  needs_main: true
  include_flag: -I{folder}
  quote_flag: -iquote{folder}
  include_variables: [CPATH, C_INCLUDE_PATH]
  stack_overflow: ["AddressSanitizer: stack-overflow"]
  tested_with: GCC 12.2
  install: sudo apt install gcc
  sample: "#include <stdio.h>\nint main(void) { return 0; }"

cpp:
  name: C++
  aliases: [c++, cxx]
  extensions: [cpp, cc, cxx, c++, C]
  tools: [g++, clang++, c++]
  build: "{tool} {flags} -I. -o out/program {sources}"
  flags: -std=gnu++20 -O2 -pipe -pthread -DONLINE_JUDGE
  # It comes second because its new names, such as `print` and `expected`, clash with older programs' own.
  newer_standard: -std=gnu++2b
  jury_flags: -std=gnu++2b -O2 -pipe -pthread
  older_standard: -std=gnu++17
  debug_flags: *sanitize
  static_flags: *static
  linkers: *linkers
  precompile: bits/stdc++.h
  run: "{dir}/out/program"
  debug_env: *sanitizers
  define: -D{macro}
  undefine: -U{name}
  imports: c
  needs_main: true
  include_flag: -I{folder}
  quote_flag: -iquote{folder}
  include_variables: [CPATH, CPLUS_INCLUDE_PATH]
  # Those of libstdc++ and of libc++.
  error_reports:
    - 'terminate called after throwing an instance of ''(.*)''\n(?:  what\(\):.*\n)?\z'
    - 'terminating (?:due to|with) uncaught exception of type (.*)\n\z'
  error_exits: [SIGABRT]
  out_of_memory: ["^std::bad_alloc"]
  stack_overflow: ["AddressSanitizer: stack-overflow"]
  tested_with: GCC 12.2
  install: sudo apt install g++
  sample: "#include <cstdio>\nint main() {}"

python:
  name: Python
  aliases: [py, py3, python3, cpython]
  package_code: python3
  extensions: [py, py3]
  tools: [python3, python]
  locate: &python-locate -I -c "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\n')"
  chosen_by: [$PYENV_VERSION, .python-version, .tool-versions, $PYENV_ROOT/version, ~/.pyenv/version]
  build: &python-check >-
    {tool} -I -S -X int_max_str_digits=0 -c "import _frozen_importlib_external as loader, marshal, posix, sys;
    sys.tracebacklimit = 0;
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec');
    shim = compile(posix.environ.get(b'MULTIPROCESSING_PY', b''), 'multiprocessing', 'exec');
    header = loader.MAGIC_NUMBER + bytes(12 if sys.version_info >= (3, 7) else 8);
    open('out/multiprocessing.pyc', 'wb', 0).write(header + marshal.dumps(shim))" {main}
  build_env: &python-build-env
    # Even the thread pool of `multiprocessing` makes its locks in /dev/shm. Under Landlock that is
    # the host's folder, which programs may not use. Only a program that imports the package runs this.
    # It is stored compiled, since a jury's driver may take any `.py` file for the submission.
    MULTIPROCESSING_PY: |
      """Loads the real package, with locks between threads if there are none between processes."""
      import os, sys, threading

      class ThreadSemLock:
          """The interface of `_multiprocessing.SemLock`."""
          SEM_VALUE_MAX = 2 ** 31 - 1
          RECURSIVE = 0

          def __init__(self, kind, value, maxvalue, name, unlink):
              self.kind, self.maxvalue, self.name, self.handle = kind, maxvalue, None, id(self)
              self.semaphore = threading.BoundedSemaphore(maxvalue)
              self.semaphore._value = value
              self.process, self.owner, self.count = os.getpid(), None, 0

          def acquire(self, block=True, timeout=None):
              if os.getpid() != self.process:
                  raise OSError("this sandbox has no locks between processes")
              is_held = self.kind == self.RECURSIVE and self._is_mine()
              if not is_held and not self.semaphore.acquire(block, timeout if block else None):
                  return False
              self.owner = threading.get_ident()
              self.count += 1
              return True

          def release(self):
              if self.kind == self.RECURSIVE and not self._is_mine():
                  raise AssertionError("attempt to release recursive lock not owned by thread")
              self.count -= 1
              if self.kind != self.RECURSIVE or self.count == 0:
                  self.semaphore.release()

          def __enter__(self): return self.acquire()
          def __exit__(self, *error): self.release()
          def _count(self): return self.count
          def _is_mine(self): return self.count > 0 and self.owner == threading.get_ident()
          def _get_value(self): return self.semaphore._value
          def _is_zero(self): return self.semaphore._value == 0
          def _after_fork(self): pass

      del sys.modules["multiprocessing"]
      sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
      import multiprocessing, _multiprocessing
      try:
          _multiprocessing.SemLock(1, 1, 1, "/" + os.urandom(8).hex(), True)
      except OSError:
          _multiprocessing.SemLock = ThreadSemLock
          # Shared values then go to the temporary folder.
          import multiprocessing.heap
          multiprocessing.heap.Arena._dir_candidates = []
  run: "{tool} {flags} {dir}/{main}"
  flags: -B
  debug_flags: -X dev
  env: &python-env
    ONLINE_JUDGE: "1"
    PYTHONHASHSEED: "0"
    PYTHONUTF8: "1"
    PYTHONPATH: "{dir}/out"
    # Python otherwise refuses to read or print a number of more than 4,300 digits.
    PYTHONINTMAXSTRDIGITS: "0"
    OMP_NUM_THREADS: "1"
    OPENBLAS_NUM_THREADS: "1"
  imports: python
  include_env: PYTHONPATH
  # The line after a traceback's last frame. The first frames of a deep one may have been cut out.
  error_reports: &python-reports ['^  File ".*\n(?: .*\n)*(\S.*)']
  error_exits: ["1"]
  # The second is NumPy's.
  out_of_memory: &python-out-of-memory ["^MemoryError", "MemoryError: Unable to allocate"]
  thread_crash: [Exception in thread]
  stack_overflow: &python-stack-overflow [maximum recursion depth exceeded]
  stack_overflow_hint: &python-stack-hint >-
    the call stack reached Python's recursion limit; unless the recursion is endless, raise it with sys.setrecursionlimit
  tested_with: CPython 3.11
  install: sudo apt install python3
  sample: pass

pypy:
  name: PyPy
  aliases: [pypy3]
  package_code: python3
  extensions: [py, py3]
  secondary: true
  tools: [pypy3, pypy]
  locate: *python-locate
  chosen_by: [$PYENV_VERSION, .python-version, .tool-versions, $PYENV_ROOT/version, ~/.pyenv/version]
  build: *python-check
  build_env: *python-build-env
  run: "{tool} {flags} {dir}/{main}"
  flags: -B
  # PyPy sizes its nursery by the processor's cache, which can be hundreds of MiB.
  env: { <<: *python-env, PYPY_GC_NURSERY: 4MB }
  imports: python
  include_env: PYTHONPATH
  error_reports: *python-reports
  error_exits: ["1"]
  out_of_memory: *python-out-of-memory
  thread_crash: [Exception in thread]
  stack_overflow: *python-stack-overflow
  stack_overflow_hint: *python-stack-hint
  tested_with: PyPy 7.3
  install: sudo apt install pypy3
  sample: pass

python2:
  name: Python 2
  aliases: [py2, pypy2]
  extensions: [py2]
  shared_extensions: [py]
  optional: true
  tools: [pypy2, pypy, python2, python2.7]
  locate: -E -s -c "import sys; sys.version_info[0] == 2 or sys.exit('it is Python 3'); print(sys.executable + '\n' + sys.prefix)"
  chosen_by: [$PYENV_VERSION, .python-version, .tool-versions, $PYENV_ROOT/version, ~/.pyenv/version]
  parts: [lib_pypy, lib-python]
  build: >-
    {tool} -E -S -c "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')" {main}
  run: "{tool} {flags} {dir}/{main}"
  flags: -B
  env: { <<: *python-env, PYPY_GC_NURSERY: 4MB }
  imports: python
  include_env: PYTHONPATH
  error_reports: *python-reports
  error_exits: ["1"]
  out_of_memory: *python-out-of-memory
  thread_crash: [Exception in thread]
  stack_overflow: *python-stack-overflow
  stack_overflow_hint: *python-stack-hint
  install: install PyPy 2 from https://pypy.org, or Python 2.7
  sample: pass

java:
  name: Java
  extensions: [java]
  tools: [javac]
  version: -version
  parts: [conf]
  paths: &jvm-paths [/etc/java*, /etc/crypto-policies]
  build: >-
    {tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xss64m
    -encoding UTF-8 -proc:none -d out {sources}
  run: >-
    {bin}/java {flags} -Xms{heap_mib}m -Xmx{heap_mib}m -Xss{stack_kib}k -Djava.io.tmpdir={scratch} -cp {dir}/out {class}
  flags: &jvm-flags >-
    -XX:+UseSerialGC -XX:NewRatio=7 -XX:-UsePerfData -XX:ActiveProcessorCount=2 -Dfile.encoding=UTF-8 -DONLINE_JUDGE=true
  # With reserved pages, reporting a stack overflow takes five times the stack's size in memory.
  debug_flags: &jvm-debug-flags >-
    -ea -XX:+IgnoreUnrecognizedVMOptions -XX:StackReservedPages=0
  define: -D{macro}
  imports: java
  needs_main: true
  # The last is that of `printStackTrace`, by which programs often report what they have caught.
  error_reports: &jvm-reports
    - 'Exception in thread ".*?" (.*)'
    - '^Caused by: (.*)'
    - '^Exception: (\S+) thrown from the UncaughtExceptionHandler'
    - '^(java\.\S+.*)\n\tat '
  out_of_memory: ["^java.lang.OutOfMemoryError"]
  thread_crash: [Exception in thread]
  stack_overflow: [java.lang.StackOverflowError]
  tested_with: OpenJDK 17
  install: sudo apt install default-jdk-headless
  sample: "public class Main { public static void main(String[] args) { new java.util.Scanner(System.in).hasNextInt(); } }"

go:
  name: Go
  aliases: [golang]
  extensions: [go]
  tools: [go]
  locate: env GOROOT
  version: version
  parts: [src, pkg, go.env, VERSION]
  build: "{tool} build -buildmode=exe {flags} -o out/program {sources}"
  flags: -tags online_judge
  debug_flags: -gcflags=-l
  build_env: { GOCACHE: "{scratch}/cache", GOTOOLCHAIN: local, GOPROXY: "off", GOFLAGS: -buildvcs=false, CGO_ENABLED: "0", GOMAXPROCS: "4" }
  keeps_cache: true
  needs_main: true
  run: "{dir}/out/program"
  env: { GOMEMLIMIT: "{soft_limit_mib}MiB", GOMAXPROCS: "2" }
  error_reports: ['^((?:fatal error|panic): .*)']
  error_exits: ["2"]
  out_of_memory: ["^fatal error: runtime: out of memory", "^fatal error: out of memory"]
  stack_overflow: ["fatal error: stack overflow"]
  tested_with: Go 1.19
  install: sudo apt install golang-go
  sample: |
    package main
    import (_ "bufio"; _ "container/heap"; _ "fmt"; _ "math/big"; _ "math/rand"; _ "sort"; _ "strings")
    func main() {}

javascript:
  name: JavaScript
  aliases: [js, node]
  extensions: [js, mjs, cjs]
  tools: [node, nodejs]
  locate: -p process.execPath
  chosen_by: [.tool-versions]
  build: "{tool} --check {main}"
  run: "{tool} {flags} --stack-size={stack_kib} --max-old-space-size={heap_mib} --max-semi-space-size=8 {dir}/{main}"
  env: { ONLINE_JUDGE: "1" }
  imports: javascript
  # Of any exception but a RangeError, only the name counts: the message may be the program's own.
  error_reports: ['^FATAL ERROR: (.*)', '^(RangeError: .*|\w+).*\n    at ']
  out_of_memory: [JavaScript heap out of memory, "^RangeError: Array buffer allocation failed"]
  stack_overflow: [Maximum call stack size exceeded]
  tested_with: Node.js 20
  install: sudo apt install nodejs
  sample: "require('fs').readFileSync(0);"

shell:
  name: Shell
  aliases: [sh, bash]
  package_code: bash
  extensions: [sh, bash]
  tools: [bash]
  build: "{tool} -n {main}"
  run: "{tool} {dir}/{main}"
  env: { ONLINE_JUDGE: "1" }
  forks: true
  tested_with: Bash 5.2
  install: sudo apt install bash
  sample: "true"

kotlin:
  name: Kotlin
  aliases: [kt]
  extensions: [kt]
  optional: true
  replaceable: true
  tools: [kotlinc]
  needs: [java]
  version: -version
  parts: [conf, build.txt]
  paths: *jvm-paths
  build: >-
    {tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xss64m -J-Xmx1g
    -J-Djava.io.tmpdir={scratch} -include-runtime -d out/program.jar {sources}
  # The launcher that conda installs finds the compiler through this variable.
  build_env: { CONDA_PREFIX: "{bin}/.." }
  build_time_factor: 4
  run: >-
    java {flags} -Xms{heap_mib}m -Xmx{heap_mib}m -Xss{stack_kib}k -Djava.io.tmpdir={scratch} -jar {dir}/out/program.jar
  flags: *jvm-flags
  debug_flags: *jvm-debug-flags
  define: -D{macro}
  main: '\b(fun\s+main)\s*\('
  needs_main: true
  error_reports: *jvm-reports
  out_of_memory: ["^java.lang.OutOfMemoryError"]
  thread_crash: [Exception in thread]
  stack_overflow: [java.lang.StackOverflowError]
  tested_with: Kotlin 2.3
  install: install Kotlin from https://kotlinlang.org, or with `conda install -c conda-forge kotlin`
  sample: "fun main(arguments: Array<String>) { readLine() }"

csharp:
  name: C#
  aliases: [c#, cs]
  extensions: [cs]
  optional: true
  replaceable: true
  tools: [mcs]
  needs: [mono]
  paths: [/etc/mono]
  build: "{tool} {flags} -r:System.Numerics -out:out/program.exe {sources}"
  flags: -optimize+ -unsafe -codepage:utf8 -define:ONLINE_JUDGE
  debug_flags: -debug -optimize-
  # Mono otherwise keeps its counters in shared memory.
  build_env: { MONO_DISABLE_SHARED_AREA: "1" }
  run: "mono {dir}/out/program.exe"
  env: { MONO_DISABLE_SHARED_AREA: "1", MONO_GC_PARAMS: "soft-heap-limit={soft_limit_mib}m" }
  debug_env: { MONO_ENV_OPTIONS: --debug }
  define: -define:{name}
  main: '\b((?:void|int|Task|Task<int>)\s+Main)\s*\('
  needs_main: true
  error_reports: ['^Unhandled Exception:\n(.*)', 'FATAL UNHANDLED EXCEPTION: (.*)']
  error_exits: ["1", "255"]
  out_of_memory: ["^System.OutOfMemoryException", "^OutOfMemoryException"]
  stack_overflow: [StackOverflowException]
  tested_with: Mono 6.8
  install: sudo apt install mono-mcs libmono-system-numerics4.0-cil
  sample: "class Program { static void Main() { System.Console.ReadLine(); } }"

pascal:
  name: Pascal
  aliases: [pas, fpc]
  extensions: [pas, pp, lpr]
  optional: true
  replaceable: true
  tools: [fpc]
  needs: [ld]
  version: -iV
  paths: [/etc/fpc*]
  build: "{tool} -l- -v0ew {flags} -FEout -oout/program {main}"
  flags: -O2 -Sgic -dONLINE_JUDGE
  fallback_flags: -O2 -Sgic -dONLINE_JUDGE -Mdelphi
  debug_flags: -gl -O- -Cr -Co -Sa
  run: "{dir}/out/program"
  define: -d{name}
  undefine: -u{name}
  import_patterns: ['(?i)\buses\s([^;]+);', '(?i)\{\$(?:i|include)\s+([^}]+)\}']
  module_extensions: [inc]
  include_flag: -Fu{folder}
  main: '(?i)^\s*(program)\s'
  # A program that uses SysUtils gets exceptions in place of the numbered errors.
  error_reports: ['^(Runtime error \d+) at \$', 'An unhandled exception occurred at \$\w+:\n(\w+)']
  error_exits: ["203", "217"]
  out_of_memory: ["^Runtime error 203", "^EOutOfMemory"]
  stack_overflow: [Runtime error 202 at, "EStackOverflow:"]
  frame: 'line (?P<line>\d+) of (?P<file>\S+)'
  tested_with: Free Pascal 3.2
  install: sudo apt install fp-compiler
  sample: "begin end."

haskell:
  name: Haskell
  aliases: [hs, ghc]
  extensions: [hs]
  optional: true
  replaceable: true
  tools: [ghc]
  needs: [cc]
  paths: [/var/lib/ghc]
  build: "{tool} -v0 {flags} -rtsopts -outputdir objects -o out/program {main}"
  build_time_factor: 2
  flags: -O2 -DONLINE_JUDGE
  debug_flags: -W -fno-ignore-asserts
  run: "{dir}/out/program"
  env: { GHCRTS: "-K{stack_kib}k" }
  define: -D{macro}
  undefine: -U{name}
  import_patterns: ['^import\s+(?:qualified\s+)?([\w.]+)']
  include_flag: -i{folder}
  main: '^(main)\b'
  error_reports: ['program: (Out of memory|out of memory|Heap exhausted)']
  error_exits: ["251"]
  out_of_memory: [of memory, Heap exhausted]
  stack_overflow: [Stack space overflow, "program: stack overflow"]
  tested_with: GHC 9.0
  install: sudo apt install ghc
  sample: "main = return ()"

ruby:
  name: Ruby
  aliases: [rb]
  extensions: [rb]
  optional: true
  replaceable: true
  tools: [ruby]
  locate: -rrbconfig -e "puts RbConfig.ruby"
  chosen_by: [$RBENV_VERSION, .ruby-version, .tool-versions, ~/.rbenv/version]
  paths: [/var/lib/gems]
  build: "{tool} {flags} --disable-gems -c {main}"
  run: "{tool} {dir}/{main}"
  debug_flags: -w
  env: { ONLINE_JUDGE: "1", RUBY_THREAD_VM_STACK_SIZE: "{stack_bytes}" }
  import_patterns: ['\b(?:require_relative|require|load)\s*\(?\s*["'']([^"'']+)']
  include_env: RUBYLIB
  main: '(__FILE__\s*==|==\s*__FILE__)'
  # The class of the error follows the first line of its message.
  error_reports: ['^\S.*: .*\(([A-Z][\w:]*)\)$']
  error_exits: ["1"]
  out_of_memory: ["^NoMemoryError"]
  thread_crash: [terminated with exception]
  stack_overflow: [stack level too deep]
  tested_with: Ruby 3.1
  install: sudo apt install ruby
  sample: "gets"
