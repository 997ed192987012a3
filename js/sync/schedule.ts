/** Runs `task` at once and then `often`, or `soon` after `hurry`. Runs never overlap, and hold no process open. */
export function repeat(task: () => Promise<unknown>, { soon, often }: { soon: number; often: number }) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let [isRunning, isHurried, isStopped] = [false, false, false];

  function wait() {
    clearTimeout(timer);
    if (isStopped) return;
    timer = setTimeout(run, isHurried ? soon : often);
    Object(timer).unref?.();
  }

  async function run() {
    [isRunning, isHurried] = [true, false];
    await task();
    isRunning = false;
    wait();
  }

  void run();
  return {
    hurry() {
      if (isHurried) return;
      isHurried = true;
      if (!isRunning) wait();
    },
    stop() {
      isStopped = true;
      clearTimeout(timer);
    },
  };
}
