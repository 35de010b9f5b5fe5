// Package trace records a job's calls, and writes them as one Chrome trace-event
// file.
//
// Each rank's [Recorder] wraps its transport and fills a part: an array of fixed
// records, one for each call in the order of their starts. When the ranks have
// ended, the launcher has [Merge] turn the parts into JSON.
//
//  1. A part lies in the job's segment, and a record is filled in as its call
//     starts and again as it ends. So a rank that is killed leaves everything,
//     even the call that it was in, and a launcher that is killed leaves nothing.
//  2. A part has a limit. Past it, calls are counted in the totals and not listed.
//  3. Messages carry nothing for the trace. They do not overtake, and go to the
//     earliest receive that matches, so the nth send with some communicator,
//     source, destination and tag belongs to the nth receive started that got one.
//  4. Merge reads each part twice, in place, and keeps only a count for each
//     such combination. It trusts nothing in a part.
package trace
