//! Timers, and corrections to them.

use super::{Checked, Reducer, merge};
use crate::{Activity, Block, Edit, Event, EvidenceId, Rejection, Span, Swap};

impl Reducer<'_> {
    pub(super) fn clock(&mut self, activity: Option<Activity>) -> Checked {
        let now_ms = self.intent.done_ms;
        let running = self.job.running(self.actor.user).map(|(it, _)| it.id);
        if let Some(activity) = activity {
            let span = Span {
                start_ms: now_ms,
                end_ms: None,
            };
            self.record(Event::Time(Block {
                activity,
                span,
                is_typed: false,
            }))?;
        }
        let stop = |event: &mut Event| {
            if let Event::Time(Block { span, .. }) = event {
                // The device's clock may have been set back meanwhile.
                span.end_ms = Some(now_ms.max(span.start_ms));
            }
            Ok(())
        };
        running.map_or(Ok(()), |running| self.amend(running, &stop))
    }

    pub(super) fn add_time(&mut self, activity: Activity, span: Span) -> Checked {
        self.record(Event::Time(Block {
            activity,
            span,
            is_typed: true,
        }))
    }

    pub(super) fn correct_time(&mut self, block: EvidenceId, swap: &Swap<Span>) -> Checked {
        self.amend(block, &|event| {
            let Event::Time(Block { span, is_typed, .. }) = event else {
                return Err(Rejection::Gone);
            };
            // A new start for a running timer leaves its end to whatever stops it.
            let with_end = |typed: Span| match swap.to.end_ms {
                Some(_) => typed,
                None => Span {
                    end_ms: span.end_ms.map(|end_ms| end_ms.max(typed.start_ms)),
                    ..typed
                },
            };
            let (from, to) = (with_end(swap.from), with_end(swap.to));
            let has_changed = merge(span, &Swap { from, to }, |swap| Edit::Time { block, swap })?;
            // A signature covers a typed end, so the one that a button will give must not count.
            *is_typed |= has_changed && span.end_ms.is_some();
            Ok(())
        })
    }
}
