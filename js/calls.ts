/** Refuses a call on a closed store, and gives every failure its code. */
export type Guard = <T>(call: () => Promise<T>) => Promise<T>;
