/** Works its result out once for each object, which must not change afterwards. Callers share the result. */
export function remembered<Key extends object, Rest extends unknown[], Result>(
  workOut: (key: Key, ...rest: Rest) => Result,
): (key: Key, ...rest: Rest) => Result {
  const results = new WeakMap<Key, Result>();
  return (key, ...rest) => {
    const known = results.get(key);
    if (known !== undefined) return known;
    const result = workOut(key, ...rest);
    results.set(key, result);
    return result;
  };
}
