/** The form in which Ollama compares names: case is ignored, and `:latest` is implied. */
export function fullOllamaName(name: string): string {
  return (/:[^/]*$/.test(name) ? name : `${name}:latest`).toLowerCase();
}
