import { Button, Slider } from '@mantine/core';
import { useFullscreenElement } from '@mantine/hooks';
import { ChevronLeft, ChevronRight, History, ImageOff, Maximize, Minimize, Monitor, Pause, Play } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { FramePicture, Picture, prefetchFrame } from '../runs/frame-picture.js';
import { count } from '../ui/format.js';
import { IconButton } from '../ui/page.js';
import { Pill, Status } from '../ui/pills.js';
import { Empty } from '../ui/states.js';
import { type Choice, indexAt, scenesOf } from './scenes.js';
import { useLiveScreen } from './use-live-screen.js';
import type { RunRecord } from './use-run.js';

const SCENE_MS = 700;

export function ScreenPane({
  record: { run, entries },
  chosen,
  focus,
  choose,
}: Choice & { record: RunRecord }): ReactNode {
  const { ref, toggle, fullscreen } = useFullscreenElement();
  const [isPlaying, setPlaying] = useState(false);
  const scenes = useMemo(() => scenesOf(entries), [entries]);
  const at = indexAt(scenes, focus ?? Infinity);
  const [previous, scene, next] = [scenes[at - 1], scenes[at], scenes[at + 1]];
  const isLive = !run.endedAt && chosen === null;
  const live = useLiveScreen(run.id, isLive && !run.report);

  useEffect(() => {
    if (next && !run.erasure) prefetchFrame(next.frame);
    const timer = isPlaying ? setTimeout(() => (next ? choose(next.seq) : setPlaying(false)), SCENE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, next, choose, run.erasure]);

  function togglePlaying(): void {
    if (!isPlaying && !next) choose(scenes[0]!.seq);
    setPlaying(!isPlaying);
  }

  function picture(): ReactNode {
    if (run.erasure)
      return (
        <Empty icon={ImageOff} title="The frames were erased">
          The reason given: {run.erasure.reason}
        </Empty>
      );
    if (live) return <Picture size={live} source={live.image} label="The screen, live" />;
    if (scene) return <FramePicture frame={scene.frame} aim={scene.aim} label={`The screen at entry ${scene.seq}`} />;
    if (next)
      return (
        <Empty icon={Monitor} title="No frame yet at this entry">
          Choose a later entry, or press play.
        </Empty>
      );
    if (!run.endedAt)
      return (
        <Empty icon={Monitor} title="Waiting for the screen">
          It appears with the first action.
        </Empty>
      );
    return (
      <Empty icon={ImageOff} title="This run has no frames">
        The log tells what happened.
      </Empty>
    );
  }

  return (
    <section className="pane" aria-label="Screen" ref={ref}>
      <header className="pane-head">
        <h2>Screen</h2>
        {isLive && <Status of="REPORTING" label="Live" />}
        {chosen !== null && (
          <Pill tone="accent">
            <History size={13} />
            The run as it stood at entry {chosen}
          </Pill>
        )}
        {chosen !== null && (
          <Button size="compact-xs" variant="default" flex="none" onClick={() => (setPlaying(false), choose(null))}>
            Back to {run.endedAt ? 'the result' : 'live'}
          </Button>
        )}
        <span className="muted small caption">{fullscreen && chosen !== null && entries[chosen - 1]?.text}</span>
        <IconButton
          icon={fullscreen ? Minimize : Maximize}
          label={fullscreen ? 'Exit full screen' : 'Full screen'}
          onClick={toggle}
        />
      </header>
      <div className="stage">{picture()}</div>
      {scenes.length > 1 && !run.erasure && (
        <div className="scrubber">
          <IconButton
            icon={isPlaying ? Pause : Play}
            label={isPlaying ? 'Stop playing' : 'Play the frames'}
            onClick={togglePlaying}
          />
          <IconButton
            icon={ChevronLeft}
            label="Previous frame"
            disabled={!previous}
            onClick={() => choose(previous!.seq)}
          />
          <IconButton icon={ChevronRight} label="Next frame" disabled={!next} onClick={() => choose(next!.seq)} />
          <Slider
            flex={1}
            mx="xs"
            size="sm"
            label={null}
            thumbLabel="Frame"
            min={1}
            max={scenes.length}
            value={at + 1}
            onChange={(place) => choose(scenes[place - 1]!.seq)}
          />
          <span className="muted small figure">
            {count(at + 1)} / {count(scenes.length)}
          </span>
        </div>
      )}
    </section>
  );
}
