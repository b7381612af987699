/** Finds a Python that can run the server. */

import { configuredProgram, onPath, run } from "./programs";

const MINIMUM = "3.11";
const CHECK = `import sys; sys.exit(sys.version_info < (${MINIMUM.replace(".", ", ")}))`;
// macOS has an old `python3` of its own, which may come before a newer one.
const NAMES = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];

export class NoPythonError extends Error {
  constructor() {
    super(`Python ${MINIMUM} or newer is needed, and none was found on PATH.`);
  }
}

export async function findPython(): Promise<string> {
  const chosen = await configuredProgram("pythonPath");
  if (chosen) {
    if (await isRecent(chosen)) return chosen;
    throw new Error(`trailblaze.pythonPath names ${chosen}, which is not Python ${MINIMUM}+.`);
  }
  for (const name of NAMES) {
    const python = await onPath(name);
    if (python && (await isRecent(python))) return python;
  }
  throw new NoPythonError();
}

function isRecent(python: string): Promise<boolean> {
  return run(python, ["-I", "-c", CHECK]).then(
    () => true,
    () => false,
  );
}
