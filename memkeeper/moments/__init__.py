"""What each hook does, by the moment of a session.

| Moment                      | Hook           | Fast path     | Behind it                                |
|-----------------------------|----------------|---------------|------------------------------------------|
| The start                   | lint           |               | start                                    |
| The start                   | handoff        | start_handoff | handoff.greeting                         |
| A prompt                    | prompt         | on_prompt     | reminding, lock.refused                  |
| Before a call               | guard          | before_call   | guarding, stopping                       |
| After a Read                | read           | after_read    | reading                                  |
| After a call that can write | save, outdated | after_call    | after_write (saving), arming, outdating  |
| The end of a turn           | checkpoint     | end_of_turn   | checkpoint                               |

A fast path imports little, and decides whether there is anything to do. Only then does it import the work.
`running` runs any of them, so that no fault of ours reaches the session.
"""
