import { describe, expect, test } from 'vitest';
import { findingsIn, placesIn } from './fixtures/trees.ts';

/** Each case is a name, a source, and the lines that break the rules. */
const suites = {
  python: {
    file: 'main.py',
    prohibited: ['subprocess', 'os.system', 'eval', 'concurrent.futures'],
    cases: [
      ['an import', 'import subprocess', [1]],
      ['an aliased import', 'import os as o\no.getcwd()\no.system("x")', [3]],
      ['a from-import', 'from os import path, system as run\nrun("x")', [1, 2]],
      ['a submodule', 'import concurrent.futures\nfrom concurrent import futures', [1, 2]],
      ['a wildcard', 'from os import *\ngetcwd()\nsystem("x")', [3]],
      ['rebinding, even after the use', 'import os\ndef f():\n  b.system("x")\na = os\nb = a', [3]],
      ['tuple rebinding', 'import os\na, b = 1, os\nb.system("x")\na.system', [3]],
      ['a global', 'def f():\n  global o\n  import os as o\ndef g():\n  o.system("x")', [5]],
      [
        'dynamic imports',
        'import importlib\nimportlib.import_module("os").system\n__import__("os.path").system',
        [2, 3],
      ],
      ['a renamed loader', 'from importlib import import_module as load\nload("subprocess")', [2]],
      [
        'literal reflection',
        'import os, sys\ngetattr(os, "system")\nsys.modules["os"].system\nos.__dict__["system"]',
        [2, 3, 4],
      ],
      ['a builtin', 'import builtins\neval("1")\nbuiltins.eval("1")\nf"{eval(x)}"\nｅval(x)', [2, 3, 4, 5]],
      ['a default value', 'def f(eval=eval):\n  pass', [1]],
      ['a builtin rebound to its own name', 'eval = eval', [1]],
      ['a builtin inside a method of its name', 'class A:\n  def eval(self):\n    return eval("1")', [3]],
      ['a builtin beside a parameter of its name', 'def f(eval): eval()\ndef g(): eval("1")', [2]],
      ['comments and strings', '# import subprocess\n"""os.system"""\nx = "eval(1)"', []],
      ['methods and keywords', 'model.eval()\nf(eval=True)\nimport platform\nplatform.system()', []],
      ['locals', 'def f(os, *subprocess):\n  os.system(subprocess)\n  for eval in os: eval()', []],
      [
        'other bindings',
        'def f():\n  with a as eval: eval\n  [subprocess for subprocess in a]\n  lambda os: os.system',
        [],
      ],
      ['a capture', 'match a:\n  case [eval]: eval()\n  case A(subprocess=1): pass', []],
      ['own definitions', 'from . import subprocess\ndef eval(x): pass\neval(subprocess.run)', []],
    ],
  },
  javascript: {
    file: 'main.js',
    prohibited: ['child_process', 'process.binding', 'eval', 'fs.promises', 'Function'],
    cases: [
      [
        'imports',
        'require("child_process");\nimport("node:child_process");\nimport "child_process";\nexport * from "child_process";',
        [1, 2, 3, 4],
      ],
      ['named imports', 'import { readFile, promises as p } from "fs";\nreadFile();\np.open();', [1, 3]],
      [
        'default and namespace imports',
        'import a from "fs";\nimport * as b from "node:fs";\na.promises;\nb.default.promises;',
        [3, 4],
      ],
      ['a subpath', 'require("fs/promises")', [1]],
      ['destructuring', 'const { binding: b, argv } = require("process");\nargv;\nb("x");', [1, 3]],
      ['rebinding', 'let p;\nfunction f() { p.binding("x"); }\np = process;', [2]],
      [
        'globals',
        'globalThis.process["binding"];\n(0, eval)("1");\nnew Function("");\n\\u0065val("1");\nx = { eval };',
        [1, 2, 3, 4, 5],
      ],
      ['awaited imports', '(await import(`fs`)).promises;\nimport("fs").then(({ promises }) => 1);', [1, 2]],
      [
        'other loaders',
        'const load = createRequire(url);\nload("child_process");\nprocess.getBuiltinModule("fs").promises;',
        [2, 3],
      ],
      ['compiled modules', 'const fs = __importStar(require("fs"));\nfs.promises;', [2]],
      ['a template', '`${eval("1")}`', [1]],
      ['a global after a block that hid it', '{ const process = {}; process.binding; }\nprocess.binding;', [2]],
      ['comments and strings', '// eval(1)\n"require(\'child_process\')"; /eval/; `process.binding`', []],
      ['members and keys', 'a.eval(); x = { eval: 1, Function() {} }; class A { eval() {} }', []],
      [
        'locals',
        'function f(process, { Function }) { process.binding(Function); { var child_process; } child_process; }',
        [],
      ],
      [
        'loop and catch variables',
        'for (const process of a) process.binding;\ntry {} catch (process) { process.binding; }',
        [],
      ],
      ['an own module', 'const cp = require("./child_process"); cp.exec();', []],
    ],
  },
  typescript: {
    file: 'main.ts',
    prohibited: ['child_process', 'process.binding', 'Function'],
    cases: [
      ['import equals', 'import p = require("process");\np.binding("x");', [2]],
      ['casts', '(process as any).binding;\n(<any>process)!.binding;', [1, 2]],
      ['an ambient declaration', 'declare const process: any;\nprocess.binding("x");', [2]],
      [
        'types',
        'import type { A } from "child_process";\nlet f: Function = g as Function;\ntype B = typeof process.binding;',
        [],
      ],
      ['type-only specifiers', 'import { type ChildProcess } from "child_process";', []],
      ['parameters', 'class A { constructor(private process: P, Function?: F) { process.binding(Function); } }', []],
    ],
  },
  go: {
    file: 'main.go',
    prohibited: ['os/exec', 'syscall.Exec', 'unsafe', 'println', 'math/rand/v2.Int'],
    cases: [
      ['imports', 'package a\nimport (\n"os"\n_ "unsafe"\nrun `os/exec`\n)', [4, 5]],
      ['an alias', 'package a\nimport s "syscall"\nfunc f() {\ns.Getpid()\ns.Exec()\n}', [5]],
      ['a dot import', 'package a\nimport . "syscall"\nfunc f() {\nGetpid()\nExec()\n}', [5]],
      ['a versioned path', 'package a\nimport "math/rand/v2"\nvar x = rand.Int()', [3]],
      [
        'a use before a local of its name',
        'package a\nimport "syscall"\nfunc f() {\nsyscall := syscall.Exec()\n}',
        [4],
      ],
      ['a builtin', 'package a\nfunc f() { println() }', [2]],
      ['comments and strings', 'package a\n// import "os/exec"\nvar s = `syscall.Exec`', []],
      [
        'locals',
        'package a\nimport "syscall"\nfunc f(syscall T) { syscall.Exec() }\nfunc g() { for _, unsafe := range a { h(unsafe) } }',
        [],
      ],
      [
        'fields and methods',
        'package a\ntype T struct{ unsafe bool }\nfunc (t T) println() { _ = T{unsafe: t.unsafe} }',
        [],
      ],
    ],
  },
  rust: {
    file: 'src/main.rs',
    prohibited: ['std::process::Command', 'std::mem::transmute', 'libc', 'std::env::var', 'system'],
    cases: [
      [
        'paths',
        'fn f() {\nstd::process::Command::new("x");\n::core::mem::transmute::<u8, i8>(1);\nstd::process::exit(0);\n}',
        [2, 3],
      ],
      ['nested and renamed use', 'use std::{io, process::{self as p, exit}};\nfn f(c: p::Command) {}', [2]],
      ['use of self', 'use std::process::{self};\nfn f() { process::Command::new("x"); }', [2]],
      ['a chain of uses', 'use p::Command as C;\nuse std::process as p;', [1]],
      ['a glob', 'use std::process::*;\nfn f() {\nexit(0);\nCommand::new("x");\n}', [4]],
      ['crates', 'extern crate std as s;\nuse libc;\nfn f() { s::env::var("A"); }', [2, 3]],
      [
        'an alias named through the crate',
        'use std::process as p;\nmod m { fn f() { super::p::Command::new("x"); } }',
        [2],
      ],
      [
        'macro arguments',
        'use std::env;\nfn f() {\nprintln!("{:?}", vec![env::var("A")]);\nm!(x: ::std::env::var("A"));\n}',
        [3, 4],
      ],
      ['a call in a macro', 'fn f() { m!(system("x")); }', [1]],
      ['a pattern in a macro', 'fn f() { m!(match a { Some(system) => system + 1 }); }', []],
      ['a macro body', 'macro_rules! m { () => {\nuse std::{io, process as p};\np::Command::new("x")\n} }', [3]],
      ['a module beside a variable of its name', 'use std::env;\nfn f(env: u8) { env::var("A"); }', [2]],
      ['a foreign function', 'extern "C" {\nfn system(c: *const u8);\n}', [2]],
      ['comments and strings', '// std::process::Command\nfn f() { println!("libc::system {}", r#"system"#); }', []],
      ['an own type', 'use std::process::*;\nenum Command { A }\nfn f() { Command::A; }', []],
      ['an own module', 'mod libc { pub fn a() {} }\nuse crate::cli::system;\nfn f() { libc::a(); system(); }', []],
      [
        'locals and fields',
        'fn f(system: S) { m!(system, a.libc); let libc = |system| system; S { system: libc }; }',
        [],
      ],
      [
        'patterns',
        'fn f() { if let Some(system) = a { system; } match a { S { libc } => libc } for system in a { system; } }',
        [],
      ],
      ['methods', 'impl A { fn system(&self) { self.system(); Self::system(self); } }', []],
    ],
  },
  java: {
    file: 'Main.java',
    prohibited: [
      'java.lang.ProcessBuilder',
      'java.lang.Runtime.exec',
      'java.lang.System.exit',
      'java.net.Socket',
      'sun.misc',
    ],
    cases: [
      ['java.lang', 'class A { void f() {\nnew ProcessBuilder();\nnew java.lang.ProcessBuilder();\n} }', [2, 3]],
      ['imports', 'import sun.misc.Unsafe;\nimport java.net.*;\nclass A { URL u;\nSocket s; }', [1, 4]],
      ['static imports', 'import static java.lang.System.exit;\nclass A { void f() { exit(1); } }', [1, 2]],
      ['static wildcards', 'import static java.lang.System.*;\nclass A { void f() { gc();\nexit(1); } }', [3]],
      ['a factory', 'class A { void f() {\nRuntime.getRuntime().exec("x");\nRuntime.getRuntime().gc();\n} }', [2]],
      [
        'typed variables',
        'class A { Runtime q; void f(Runtime p) { var r = Runtime.getRuntime();\np.exec("");\nthis.q.exec("");\ng(r::exec); } }',
        [2, 3, 4],
      ],
      ['literal reflection', 'class A { Object c = Class.forName("sun.misc.Unsafe"); }', [1]],
      ['comments and strings', 'class A { /* ProcessBuilder */ String s = "System.exit(1)"; }', []],
      ['own methods', 'class A { void exec() { exec(); pool.exec(); } void exit(Db System) { System.exit(); } }', []],
      [
        'own and imported classes',
        'import java.net.*; import my.ProcessBuilder;\nclass A { class Socket {} Socket s; ProcessBuilder p; }',
        [],
      ],
    ],
  },
  cpp: {
    file: 'main.cpp',
    prohibited: ['system', 'dlfcn.h', 'std::thread', 'std::filesystem::remove', 'time'],
    cases: [
      ['headers', '#include <dlfcn.h>\n#include "dlfcn.h"\n#include <time.h>\n#include <thread>', [1, 2]],
      ['calls', 'void f() {\nsystem("x");\nstd::system("x");\n::system("x");\nauto p = &system;\n}', [2, 3, 4, 5]],
      ['using', 'using namespace std;\nthread t;\nusing std::filesystem::remove;', [2, 3]],
      ['a namespace alias', 'namespace fs = std::filesystem;\nvoid f() { fs::exists(p);\nfs::remove(p); }', [3]],
      ['a using-directive', 'void f() { using namespace std::filesystem;\nremove(p); }', [2]],
      ['template arguments', 'std::vector<std::thread> pool;', [1]],
      ['a macro', '#define RUN(x) system(x)', [1]],
      ['a prototype', 'extern "C" int system(const char *);\nvoid f() { system("x"); }', [2]],
      ['a function beside a method of its name', 'struct A { void system() {} };\nvoid f() { system("x"); }', [2]],
      ['the global past a local', 'void f(int system) { ::system("x"); }', [1]],
      ['comments and strings', '// system("x")\n#define A "system" // system\nauto s = R"(system)";', []],
      ['locals', 'void f(int time) { Solver system(time); system.go(); for (auto [thread, b] : a) g(thread); }', []],
      [
        'members',
        'struct A { A() : time(0) { system(); } void system(); int time; };\nvoid A::f() { time++; a.system(); b->time; }',
        [],
      ],
      [
        'own namespaces',
        'namespace sim { int system(); int f() { return system(); } }\nint x = sim::system() + boost::system::a;',
        [],
      ],
      ['an object macro', '#define RUN ::system // short', [1]],
      ['variables in a macro', '#define TICK for (int time = 0; time < n; time++)', []],
      [
        'code after quotes in odd places',
        'char q = \'"\'; int n = 1\'0; /* "\n */ auto r = R"x()"\n)x"; int a = system("");',
        [3],
      ],
      [
        'strings that the grammar loses',
        'const char *help = "a" PREFIX\n#if A\n"the system\\n"\n#endif\n"time\\n";',
        [],
      ],
      ['macro parameters', '#define A(time) (time + a.system)', []],
    ],
  },
};

describe.each(Object.entries(suites))('%s', (language, { file, prohibited, cases }) => {
  test.each(cases)('%s', async (_, source, lines) => {
    const findings = await findingsIn(language, { files: { [file]: source }, prohibited });
    expect([...new Set(findings.map(({ line }) => line))]).toEqual(lines);
  });
});

test.each([
  ['python', 'subprocess', { 'subprocess.py': '', 'a.py': 'import subprocess' }, []],
  ['python', 'subprocess', { 'junk/subprocess.py': '', 'a.py': 'import subprocess' }, ['a.py:1']],
  ['python', 'subprocess', { 'p/__init__.py': '', 'p/subprocess.py': '', 'p/a.py': 'import subprocess' }, ['p/a.py:1']],
  ['python', 'time', { 'a.py': 'from datetime import *\ntime(1)' }, []],
  ['python', 'eval', { 'b.py': 'def eval(): pass', 'a.py': 'from b import *\neval()' }, []],
  ['python', 'eval', { 'b.py': 'def eval(): pass', 'a.py': 'from c import *\neval()' }, ['a.py:2']],
  ['rust', 'system', { 'b.rs': 'pub fn system() {}', 'a.rs': 'use crate::b::*; fn f() { system(); }' }, []],
  ['python', 'os', { 'os.py': '', 'a.py': 'import os' }, ['a.py:1']],
  ['go', 'println', { 'a.go': 'package a\nfunc println() {}', 'b.go': 'package a\nvar f = println' }, []],
  ['go', 'println', { 'x/a.go': 'package x\nfunc println() {}', 'b.go': 'package a\nvar f = println' }, ['b.go:2']],
  ['java', 'java.lang.Process', { 'Process.java': 'class Process {}', 'A.java': 'class A { Process p; }' }, []],
  [
    'java',
    'java.lang.Process',
    { 'p/Process.java': 'package p; class Process {}', 'A.java': 'class A { Process p; }' },
    ['A.java:1'],
  ],
  ['cpp', 'system', { 'w.h': 'class W { void system(); };', 'w.cpp': 'void W::f() { system(); }' }, []],
  ['cpp', 'system', { 'w.h': 'class W { void system(); };', 'w.cpp': 'void f() { system(""); }' }, ['w.cpp:1']],
  ['cpp', 'system', { 'a.cpp': 'static int system = 1;', 'b.cpp': 'void f() { system(""); }' }, ['b.cpp:1']],
  [
    'rust',
    'libc::fork',
    { 'Cargo.toml': '[dependencies]\nc = { package = "libc" }', 'a.rs': 'use c::fork;' },
    ['a.rs:1'],
  ],
])('%s: whether another file changes what %s means (%#)', async (language, symbol, files, places) => {
  expect(await placesIn(language, { files, prohibited: [symbol] })).toEqual(places);
});
