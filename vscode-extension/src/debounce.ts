/** Acts on the last of a burst of calls. */
export function debounce<A extends unknown[]>(
  milliseconds: number,
  act: (...args: A) => unknown,
): (...args: A) => void {
  let timer: NodeJS.Timeout | undefined;
  return (...args) => {
    clearTimeout(timer);
    timer = setTimeout(act, milliseconds, ...args);
  };
}
